import type { Change, Node, Port, Span, Tile } from "../api/records";
import type { Atlas } from "../diagram/atlas";
import { faultOf } from "../diagram/execution";
import { ASSUMED, guardLabel, NOT_LOCATED, openGuards } from "../diagram/face";
import { bothSides, isShown, type Mode, nodeOf, type Place, sideOf } from "../diagram/sides";
import { dtypeLabel, shapeLabel } from "../names";
import { EMBLEMS, emblemOf } from "../theme/families";
import { FaultBadge } from "../ui/Fault";
import { Glyph } from "../ui/Glyph";
import { CallFacts, Raised, StatusFact, Tensors } from "./Captured";
import { ChangeDetails } from "./ChangeDetails";
import { Connections, Fellows } from "./Connections";
import { Fact, SourceFact } from "./Fact";

const MOST_TIES = 8;
const MOST_FAMILIES = 40;

/** What the type of a recorded call is. */
const TYPE_NAMES: Partial<Record<Node["kind"], string>> = {
  module: "Class",
  layer: "Class",
  operation: "Operator",
};

interface Props {
  atlas: Atlas;
  tile: Tile;
  /** The navigator's change, if that is what selected the tile. */
  change: Change | undefined;
  mode: Mode;
  onSelect: (tile: Tile) => void;
  onVisit: (place: Place) => void;
}

export function Inspector(props: Props) {
  const { atlas, tile, change } = props;
  const isCardless = change && !atlas.changesOf(tile).includes(change);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="inspector" aria-label="Inspector" tabIndex={0}>
      {isCardless ? <CardlessChange {...props} change={change} /> : <Block {...props} />}
    </section>
  );
}

function CardlessChange({ atlas, change, onVisit }: Props & { change: Change }) {
  const reason = atlas.placed?.reasons[atlas.changes.indexOf(change)];
  return (
    <>
      <div className="inspector-head">
        <Glyph emblem="unclassified" />
        <div>
          <h2>{change.title}</h2>
          <p className="muted">{atlas.placed ? NOT_LOCATED : "No block stands for this edit"}</p>
        </div>
      </div>
      {reason && <p>{reason}</p>}
      <ChangeDetails change={change} />
      <dl className="facts">
        {bothSides("before").map((side) => (
          <SourceFact
            key={side}
            atlas={atlas}
            name={side === "before" ? "Before" : "After"}
            span={change[side]}
            onVisit={(span) => onVisit({ side, span })}
          />
        ))}
      </dl>
    </>
  );
}

function Block({ atlas, tile, mode, onSelect, onVisit }: Props) {
  const side = sideOf(tile, mode);
  const node = nodeOf(tile, mode);
  const emblem = emblemOf(node);
  const families = atlas.familiesWithin(tile, mode);
  const run = atlas.runOf(tile);
  const mismatch = atlas.mismatchAt(tile);
  const isDeclared = node.path !== null;
  const isCaptured = Boolean(node.execution);
  const fault = isCaptured && faultOf(atlas, tile, mode, true);
  const subject = { atlas, tile, mode, onSelect };
  const lines = atlas.linesOf(side);
  const visit = lines ? (span: Span) => onVisit({ side: lines, span }) : undefined;
  return (
    <>
      <div className="inspector-head">
        <Glyph emblem={emblem} />
        <div>
          <h2>{node.title}</h2>
          <p className="muted">
            {[EMBLEMS[emblem].name, node.modifier].filter(Boolean).join(" · ")}
          </p>
        </div>
        {fault && <FaultBadge fault={fault} />}
      </div>
      <Raised {...subject} onVisit={visit} />
      {!isShown(tile, mode) && <p className="muted">It exists only {side} the change.</p>}
      {mismatch && <p className="problem">{mismatch}</p>}
      {atlas.describedOn(tile).map((change, index) => (
        <ChangeDetails key={index} change={change} />
      ))}
      {atlas.changeIndexesOf(tile).map((index) => {
        const reason = atlas.placed?.reasons[index];
        return (
          reason && (
            <p key={index} className="muted">
              Other calls are left unmarked. {reason}
            </p>
          )
        );
      })}
      <Tensors {...subject} />
      <dl className="facts">
        <StatusFact {...subject} />
        <Fact name={isCaptured ? (TYPE_NAMES[node.kind] ?? "Type") : "Type"}>{node.type}</Fact>
        <Fact name="Class" prose>
          {node.assumed && ASSUMED}
        </Fact>
        <Fact name="Path">{node.path}</Fact>
        <Fact name="Repeats">{node.repeat}</Fact>
        <Fact name="Copy" prose>
          {run.length > 1 && `${run.indexOf(tile) + 1} of ${run.length} identical blocks`}
        </Fact>
        <CallFacts {...subject} />
        <Fact name="Parameters">{!isCaptured && node.parameters?.toLocaleString("en")}</Fact>
        <Fact name="Tied to">{atlas.tiesOf(tile).slice(0, MOST_TIES).join("\n")}</Fact>
        <Fact name="Inferred">{!isCaptured && node.outputs.map(describePort).join("\n")}</Fact>
        <Fact name="Guards">{openGuards(node).map(guardLabel).join("\n")}</Fact>
        <Fact name="Decided">{node.decidedGuards.map(guardLabel).join("\n")}</Fact>
        <Fact name="Calls">{node.calls}</Fact>
        <Fact name="Holds" prose>
          {families
            .slice(0, MOST_FAMILIES)
            .map((family) => EMBLEMS[family].name.split(" ")[0])
            .join(" → ") + (families.length > MOST_FAMILIES ? " → …" : "")}
        </Fact>
        <SourceFact
          atlas={atlas}
          name={isDeclared ? "Declared" : "Source"}
          span={node.span}
          onVisit={visit}
        />
        {/* A list is never called itself, and has its declaration there instead. */}
        {!isSameLine(node.span, node.callSpan) && (
          <SourceFact atlas={atlas} name="Called" span={node.callSpan} onVisit={visit} />
        )}
        <Fellows {...subject} />
        {!isCaptured && <Connections {...subject} />}
      </dl>
      {Object.keys(node.arguments).length > 0 && (
        <>
          <h3>Arguments</h3>
          <dl className="facts arguments">
            {Object.entries(node.arguments).map(([name, value]) => (
              <Fact key={name} name={name}>
                {value}
              </Fact>
            ))}
          </dl>
        </>
      )}
    </>
  );
}

function isSameLine(one: Span, other: Span | null): boolean {
  return one.file === other?.file && one.line === other.line;
}

function describePort({ name, shape, dtype }: Port): string {
  const part = name === "out" ? "" : `${name} `;
  return `${part}${shapeLabel(shape)} ${dtypeLabel(dtype)}`;
}
