/** What a stored capture is called, and how it was made. */

import type { ListedCapture } from "../api/captures";
import { splitTarget } from "../names";

export function nameOf({ target }: Pick<ListedCapture, "target">): string {
  // One of torch's own classes has its module where others have their file.
  return splitTarget(target).name.replace(/^torch\.[\w.]*\.(?=\w+$)/, "");
}

const STAMP_LENGTH = 7;

/** The start of its commit, or of its own id if it was only uploaded. Search finds either. */
export function stampOf({ commit, id }: Pick<ListedCapture, "commit" | "id">): string {
  return (commit ?? id).slice(0, STAMP_LENGTH);
}

/** Such as `commit fab8b7e` or `upload 7d8b560`. */
export function describeStamp(capture: Pick<ListedCapture, "commit" | "id">): string {
  return `${capture.commit ? "commit" : "upload"} ${stampOf(capture)}`;
}

type Conditions = Pick<ListedCapture, "inputs" | "devices" | "training">;

export function inputsOf({ inputs }: Conditions): string {
  return inputs || "no arguments";
}

/** Such as `cpu · eval`. */
export function settingOf({ devices, training }: Conditions): string {
  return [devices.join(", "), training ? "train" : "eval"].filter(Boolean).join(" · ");
}

/** Such as `Recorded with 1x3x224x224 · cpu · eval`. */
export function describeRecording(capture: Conditions): string {
  return `Recorded with ${inputsOf(capture)} · ${settingOf(capture)}`;
}

/** A word of a POSIX shell. */
function quoted(word: string): string {
  return /^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The command that records a model and stores it in the project with this page. */
export function recordingCommand(projectPage: string, model = "model.py:Net"): string {
  const call = model.endsWith(")") ? model : `${model}()`;
  const words = ["--model", call, "--inputs", "torch.randn(1, 3, 224, 224)", "--push", projectPage];
  return `layerdiff capture ${words.map(quoted).join(" ")}`;
}
