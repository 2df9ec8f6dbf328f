import { lazy, Suspense } from "react";
import { Pending } from "../ui/Notice";
import type { CodePaneProps } from "./CodePane";

// The editor is a third of the app, and the graph need not wait for it.
const CodePane = lazy(() => import("./CodePane"));

export function Code(props: CodePaneProps) {
  return (
    <Suspense fallback={<Pending activity="Reading the file" />}>
      <CodePane {...props} />
    </Suspense>
  );
}
