// The ways in for the user's own map: the dialog, pasting on the page, and dropping a file on it.

import { byId, messageOf, setText } from "./dom";
import type { Editor } from "./editor";
import { readFile, readText } from "./readers";

export function connectImporter(editor: Editor): void {
  const dialog = byId<HTMLDialogElement>("importer");
  const [text, file] = [byId<HTMLTextAreaElement>("text"), byId<HTMLInputElement>("file")];

  const load = async (given: File | string) => {
    if (typeof given === "string") text.value = given;
    try {
      editor.load(
        typeof given === "string" ? readText(given, "the pasted map") : await readFile(given),
      );
      dialog.close();
    } catch (error) {
      setText("problem", `error: ${messageOf(error)}`);
      if (!dialog.open) dialog.showModal();
    }
  };
  const receive = (event: Event, data: DataTransfer | null) => {
    const given = data?.files[0] ?? (event.target === text ? "" : data?.getData("text/plain"));
    if (!given) return;
    event.preventDefault();
    load(given);
  };

  byId("open").addEventListener("click", () => {
    setText("problem", "");
    dialog.showModal();
  });
  byId("load").addEventListener("click", () => load(text.value));
  byId("choose").addEventListener("click", () => file.click());
  file.addEventListener("change", () => {
    if (file.files?.[0]) load(file.files[0]);
    file.value = "";
  });
  addEventListener("paste", (event) => receive(event, event.clipboardData));
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    receive(event, event.dataTransfer);
  });
}
