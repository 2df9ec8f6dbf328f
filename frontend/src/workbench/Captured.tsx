/** What the inspector says of a recorded call. */

import type { Link, Node, Span, Tile } from "../api/records";
import type { Atlas } from "../diagram/atlas";
import { callOf, describeFailure, isCaught, type TensorRow, tensorsOf } from "../diagram/execution";
import { MEASURES, type Measure, percent } from "../diagram/measures";
import { inletOf } from "../diagram/ports";
import { isShown, type Mode, nodeOf, sideOf } from "../diagram/sides";
import { capitalise } from "../names";
import { useFirst } from "../ui/useFirst";
import { Ends } from "./Connections";
import { Fact, SourceLink } from "./Fact";

const FIRST_TENSORS = 6;

interface Props {
  atlas: Atlas;
  tile: Tile;
  mode: Mode;
  onSelect: (tile: Tile) => void;
}

export function Raised(props: Props & { onVisit: ((span: Span) => void) | undefined }) {
  const { atlas, tile, mode, onVisit } = props;
  const error = nodeOf(tile, mode).execution?.error;
  if (!error) return null;
  return (
    <div className="raised">
      <p>{describeFailure(error)}</p>
      <p className="muted">
        Raised at <SourceLink atlas={atlas} span={error.span} onVisit={onVisit} />
        {isCaught(atlas, tile, mode) && ". The model caught it and went on."}
      </p>
    </div>
  );
}

export function StatusFact({ atlas, tile, mode, onSelect }: Props) {
  const node = nodeOf(tile, mode);
  const status = node.execution?.status;
  if (!status) return null;
  const cause = atlas.failureWithin(tile, mode);
  const isCalled = node.kind === "module" ? node.execution?.calls !== 0 : isCall(node);
  if (status === "ran" && !isCalled && !cause) return null;
  return (
    <Fact name="Status" prose>
      <span>
        {capitalise(status)}
        {status === "interrupted" && !cause && ": the recording ended before it returned"}
        {cause && status !== "failed" && (
          <>
            {status === "ran" ? ", after an error in " : " by the error in "}
            <button type="button" className="source-link" onClick={() => onSelect(cause)}>
              {nodeOf(cause, mode).title}
            </button>
          </>
        )}
      </span>
    </Fact>
  );
}

function isCall({ kind }: Node): boolean {
  return kind === "layer" || kind === "operation" || kind === "opaque";
}

export function CallFacts({ atlas, tile, mode }: Props) {
  const node = nodeOf(tile, mode);
  const { execution } = node;
  const root = atlas.root[sideOf(tile, mode)];
  if (!execution || !root) return null;
  const call = callOf(node);
  const operators = execution.operators.join("\n");
  return (
    <>
      <Fact name="Also at">{execution.aliases.join("\n")}</Fact>
      <Fact name="Call" prose>
        {call && capitalise(call)}
      </Fact>
      <Fact name="ATen">{operators !== node.type && operators}</Fact>
      {(Object.keys(MEASURES) as Measure[]).map((measure) => {
        const { name, of, spell } = MEASURES[measure];
        const [own, total] = [of(node), of(root)];
        const exact = own.toLocaleString("en");
        return (
          <Fact key={measure} name={name}>
            {own > 0 && (
              <span title={exact}>
                {measure === "parameters" ? exact : spell(own)}
                {node !== root && total > 0 && (
                  <span className="muted"> · {percent(own / total)}</span>
                )}
              </span>
            )}
          </Fact>
        );
      })}
    </>
  );
}

/** Each tensor with its full argument path, and the blocks at its other end. */
export function Tensors(props: Props) {
  const { atlas, tile, mode } = props;
  const { taken, given } = tensorsOf(nodeOf(tile, mode));
  const into = atlas.linksInto(tile).filter((link) => isShown(link, mode));
  const from = atlas.linksFrom(tile).filter((link) => isShown(link, mode));
  if (taken.length + given.length === 0) return null;
  return (
    <dl className="facts tensors">
      <Rows
        {...props}
        rows={taken}
        end="source"
        linksOf={(_, port) => into.filter((link) => inletOf(tile, link, mode).port === port)}
      />
      <Rows
        {...props}
        rows={given}
        end="target"
        linksOf={({ path }) => from.filter((link) => given.length < 2 || link.sourcePort === path)}
      />
    </dl>
  );
}

interface RowsProps extends Props {
  rows: TensorRow[];
  end: "source" | "target";
  linksOf: (row: TensorRow, port: number) => Link[];
}

function Rows({ rows, linksOf, ...props }: RowsProps) {
  const { shown, left, showMore } = useFirst(rows, FIRST_TENSORS);
  return shown.map((row, port) => {
    const links = linksOf(row, port);
    return (
      <div key={row.label}>
        <dt>{row.label}</dt>
        <dd>
          {row.shape} <span className="muted">{row.dtype}</span>
          {row.path !== "out" && <span className="muted"> · {row.path}</span>}
        </dd>
        {links.length > 0 && <Ends {...props} links={links} />}
        {left > 0 && port === shown.length - 1 && (
          <dd>
            <button type="button" className="source-link" onClick={showMore}>
              {left} more {props.end === "source" ? "inputs" : "outputs"}
            </button>
          </dd>
        )}
      </div>
    );
  });
}
