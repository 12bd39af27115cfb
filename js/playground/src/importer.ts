// The ways in for the user's own map: the dialog, pasting on the page, and dropping a file on it.

import { assistant } from "./background";
import { byId, messageOf, setText } from "./dom";
import type { Editor } from "./editor";
import type { Question, Reading } from "./worker/readings";

/** The most characters that the text box shows. Laying out more would stall the page. */
const LONGEST_SHOWN = 100_000;

export function connectImporter(editor: Editor): void {
  const dialog = byId<HTMLDialogElement>("importer");
  const [text, file] = [byId<HTMLTextAreaElement>("text"), byId<HTMLInputElement>("file")];
  /** Whether the user has typed in the box since it was last opened or filled. */
  let hasTyped = false;

  const say = (problem: string, asked?: Question, given: File | string = "") => {
    setText("problem", problem);
    setText("question", asked?.question ?? "");
    const buttons = (asked?.choices ?? []).map(({ label, reading }) => {
      const button = document.createElement("button");
      button.addEventListener("click", () => load(given, reading));
      return Object.assign(button, { type: "button", textContent: label });
    });
    byId("choices").replaceChildren(...buttons);
    byId("load").hidden = asked !== undefined;
    if (!dialog.open) dialog.showModal();
    buttons[0]?.focus();
  };
  const fill = (given: File | string) => {
    text.value = typeof given === "string" && given.length <= LONGEST_SHOWN ? given : "";
    hasTyped = false;
  };
  const load = async (given: File | string, reading?: Reading) => {
    if (given !== text.value) fill(given);
    // The dialog hides the map's own sign of work.
    const size = typeof given === "string" ? given.length : given.size;
    if (dialog.open && size > LONGEST_SHOWN) say("", { question: "Reading…", choices: [] });
    try {
      const read = await editor.waitFor(assistant.run("read", given, reading));
      if (!read) return;
      if ("question" in read) return say("", read, given);
      editor.load(read);
      dialog.close();
    } catch (error) {
      say(`error: ${messageOf(error)}`);
    }
  };
  const receive = (event: Event, data: DataTransfer | null) => {
    const given = data?.files[0] ?? data?.getData("text/plain");
    if (!given) return;
    const isForBox =
      event.target === text && typeof given === "string" && given.length <= LONGEST_SHOWN;
    // A piece of a row joins what is being typed. Anything else replaces what is there.
    if (isForBox && hasTyped && !/\n|:\/\//.test(given.trim())) return;
    event.preventDefault();
    if (!isForBox) return load(given);
    fill(given);
    say("");
  };

  byId("open").addEventListener("click", () => {
    hasTyped = false;
    say("");
    text.select();
  });
  text.addEventListener("input", () => {
    hasTyped = true;
    if (byId("load").hidden) say("");
  });
  byId("load").addEventListener("click", () => load(text.value));
  byId("choose").addEventListener("click", () => file.click());
  file.addEventListener("change", () => {
    if (file.files?.[0]) load(file.files[0]);
    file.value = "";
  });
  window.addEventListener("paste", (event) => receive(event, event.clipboardData));
  window.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  window.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  window.addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    receive(event, event.dataTransfer);
  });
}
