import { createContext, use, useState } from "react";

/** Told 1 as an action inside it begins, and -1 as that ends. */
export const Activity = createContext((_step: 1 | -1) => {});

/** Runs something that asks the server, and tells whether it is under way and why it failed. */
export function useAction<Given extends unknown[]>(action: (...given: Given) => unknown) {
  const [state, setState] = useState<{ isPending: boolean; error?: unknown }>({ isPending: false });
  const count = use(Activity);
  async function run(...given: Given): Promise<void> {
    if (state.isPending) return;
    setState({ isPending: true });
    count(1);
    try {
      await action(...given);
      setState({ isPending: false });
    } catch (error) {
      setState({ isPending: false, error });
    } finally {
      count(-1);
    }
  }
  return { ...state, run };
}
