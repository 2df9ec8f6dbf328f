import { useState } from "react";

/** Runs something that asks the server, and tells whether it is under way and why it failed. */
export function useAction<Given extends unknown[]>(action: (...given: Given) => unknown) {
  const [state, setState] = useState<{ isPending: boolean; error?: unknown }>({ isPending: false });
  async function run(...given: Given): Promise<void> {
    if (state.isPending) return;
    setState({ isPending: true });
    try {
      await action(...given);
      setState({ isPending: false });
    } catch (error) {
      setState({ isPending: false, error });
    }
  }
  return { ...state, run };
}
