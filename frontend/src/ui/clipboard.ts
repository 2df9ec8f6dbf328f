/** Whether the text was copied. Plain http has no clipboard, and a browser may refuse its own. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
