/** Capture files go in and out beside GraphQL, which has no room for them. */

import { readSession } from "../account/session";

/** The server's own limit. It hangs up on a larger file, and a browser then hides its answer. */
const MOST_MEGABYTES = 64;

const folderOf = (project: string) => `/captures/${encodeURIComponent(project)}`;

export function captureFileAddress(project: string, id: string): string {
  return `${folderOf(project)}/${encodeURIComponent(id)}`;
}

export interface Stored {
  id: string;
  alreadyStored: boolean;
}

/** Rejects with an error whose message is the cause. */
export async function uploadCapture(project: string, file: Blob): Promise<Stored> {
  if (file.size > MOST_MEGABYTES * 2 ** 20) {
    throw new Error(`This file is larger than the ${MOST_MEGABYTES} MB that a capture may have.`);
  }
  // A dropped folder looks like a file until it is read, and sending it like a dead server.
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(refuse("This is a folder, or a file that cannot be read."));
  const response = await fetch(folderOf(project), { method: "POST", body: file }).catch(
    refuse("The server did not answer."),
  );
  if (response.status === 401) void readSession();
  // A proxy in front of the server refuses with a page of its own.
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer?.id) return answer;
  const status = `${response.status} ${response.statusText}`.trim();
  throw new Error(answer?.message ?? `The server answered ${status}.`);
}

const refuse = (message: string) => () => Promise.reject(new Error(message));
