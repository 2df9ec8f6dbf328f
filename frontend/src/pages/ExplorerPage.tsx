import { getRouteApi } from "@tanstack/react-router";
import { Play, Square } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { messageOf, Reading } from "../api/client";
import { Keys, MODIFIER } from "../commands/Keys";
import { EditorPane } from "../explorer/EditorPane";
import { queryExtensions, RESULT, VARIABLES } from "../explorer/editors";
import { Reference } from "../explorer/Reference";
import { send } from "../explorer/requests";
import { Screen } from "../ui/Screen";
import { Split } from "../workbench/Split";
import "../code/code.css";
import "../workbench/workbench.css";
import "../explorer/explorer.css";

const route = getRouteApi("/explorer");

const FIRST_QUERY = `# Ctrl+Space completes a field.
{
  projects {
    name
    latestCommit { id title }
  }
}
`;

export function ExplorerPage() {
  const schema = route.useLoaderData();
  const [trail, setTrail] = useState(["Query"]);
  const [query, setQuery] = useState(FIRST_QUERY);
  const [variables, setVariables] = useState("{}");
  const [result, setResult] = useState("Run the query to see its answer.");
  const [running, setRunning] = useState<AbortController>();
  useEffect(() => () => running?.abort(), [running]);
  const extensions = useMemo(
    () => queryExtensions(schema, (name) => setTrail((known) => [...known, name])),
    [schema],
  );

  async function run() {
    const control = new AbortController();
    setRunning(control);
    setResult("");
    try {
      const request = { query, variables: parseVariables(variables) };
      await send(request, control.signal, (answer) => setResult(JSON.stringify(answer, null, 2)));
    } catch (error) {
      if (!control.signal.aborted) setResult(messageOf(error));
    }
    setRunning((current) => (current === control ? undefined : current));
  }

  const request = (
    <Split
      orientation="vertical"
      parts={[
        {
          name: "query",
          least: 120,
          content: (
            <EditorPane
              label="Query"
              text={FIRST_QUERY}
              extensions={extensions}
              onChange={setQuery}
            >
              <button
                type="button"
                className="button primary"
                onClick={() => (running ? setRunning(undefined) : run())}
              >
                {running ? <Square size={12} aria-hidden /> : <Play size={12} aria-hidden />}
                {running ? "Stop" : "Run"}
              </button>
            </EditorPane>
          ),
        },
        {
          name: "variables",
          size: "25%",
          least: 80,
          content: (
            <EditorPane
              label="Variables"
              text="{}"
              extensions={VARIABLES}
              onChange={setVariables}
            />
          ),
        },
      ]}
    />
  );
  return (
    <Reading>
      <Screen
        title="GraphQL explorer"
        heading={<h1>GraphQL explorer</h1>}
        footer={
          <>
            <span>Runs as you, on the portal's real data</span>
            <span className="hints">
              <Keys keys={[MODIFIER, "Enter"]} /> run
            </span>
          </>
        }
      >
        <div
          className="explorer"
          onKeyDownCapture={({ key, ctrlKey, metaKey }) => {
            if (key === "Enter" && (ctrlKey || metaKey)) void run();
          }}
        >
          <Split
            orientation="horizontal"
            parts={[
              {
                name: "schema",
                size: "26%",
                least: 260,
                content: <Reference schema={schema} trail={trail} onTrail={setTrail} />,
              },
              { name: "request", least: 200, content: request },
              {
                name: "result",
                size: "37%",
                least: 200,
                content: <EditorPane label="Result" text={result} extensions={RESULT} />,
              },
            ]}
          />
        </div>
      </Screen>
    </Reading>
  );
}

function parseVariables(text: string) {
  try {
    return JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw Error(`The variables are not JSON: ${messageOf(error)}`);
  }
}
