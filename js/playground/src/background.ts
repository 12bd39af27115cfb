// Calls a worker's jobs as functions.

import type { Jobs } from "./worker/main";

interface Pending {
  resolve(result: never): void;
  reject(error: Error): void;
}

export class Background {
  readonly #worker = new Worker(new URL("./worker/main.ts", import.meta.url), { type: "module" });
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;
  #failure?: Error;

  constructor() {
    this.#worker.addEventListener("message", ({ data: { id, result, error } }) => {
      if (error === undefined) this.#pending.get(id)?.resolve(result as never);
      else this.#pending.get(id)?.reject(new Error(error));
      this.#pending.delete(id);
    });
    this.#worker.addEventListener("error", () => {
      this.#failure = new Error("The playground could not start. It needs WebAssembly with SIMD.");
      for (const { reject } of this.#pending.values()) reject(this.#failure);
    });
  }

  /** Runs a job on copies of its arguments, which are taken at once. */
  run<Name extends keyof Jobs>(
    name: Name,
    ...args: Parameters<Jobs[Name]>
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    if (this.#failure) return Promise.reject(this.#failure);
    const id = ++this.#lastId;
    this.#worker.postMessage({ id, name, args });
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  /** Ends the worker. The jobs that it had never settle. */
  stop(): void {
    this.#worker.terminate();
    this.#pending.clear();
  }
}

/** The worker for everything but the scene's own field, so that a long solve holds up nothing else. */
export const assistant = new Background();
