/** The schema's own descriptions, one type at a time. */

import {
  type GraphQLArgument,
  type GraphQLNamedType,
  type GraphQLSchema,
  type GraphQLType,
  getNamedType,
  isEnumType,
  isInputObjectType,
  isObjectType,
} from "graphql";
import { ArrowLeft } from "lucide-react";
import { useState } from "react";
import { matchesWords } from "../search";
import { Segments, TextField } from "../ui/Fields";
import { IconButton } from "../ui/IconButton";

const ROOTS = ["Query", "Mutation", "Subscription"].map((id) => ({ id, label: id }));

interface Member {
  name: string;
  description?: string | null;
  type?: GraphQLType;
  args?: readonly GraphQLArgument[];
}

function membersOf(type: GraphQLNamedType | null | undefined): readonly Member[] {
  if (isObjectType(type) || isInputObjectType(type)) return Object.values(type.getFields());
  return isEnumType(type) ? type.getValues() : [];
}

interface Props {
  schema: GraphQLSchema;
  /** The names of the types that led here, a root first. */
  trail: string[];
  onTrail: (trail: string[]) => void;
}

export function Reference({ schema, trail, onTrail }: Props) {
  const [words, setWords] = useState("");
  const [root = "Query"] = trail;
  const type = schema.getType(trail.at(-1) ?? root);
  const members = membersOf(type).filter((each) =>
    matchesWords(`${each.name} ${each.description}`, words),
  );
  function go(next: string[]) {
    setWords("");
    onTrail(next);
  }
  const visit = (name: string) => go([...trail, name]);
  return (
    <section className="reference" aria-label="Schema">
      <div className="pane-head">
        {trail.length > 1 ? (
          <>
            <IconButton icon={ArrowLeft} label="Back" onPress={() => go(trail.slice(0, -1))} />
            <h2>{type?.name}</h2>
          </>
        ) : (
          <Segments label="Operation" options={ROOTS} value={root} onChange={(id) => go([id])} />
        )}
      </div>
      <div className="reference-body" key={type?.name}>
        <Description text={type?.description} />
        <TextField
          label="Filter the fields"
          hidesLabel
          placeholder="Filter"
          value={words}
          onChange={setWords}
        />
        <ul>
          {members.map((member) => (
            <Entry key={member.name} member={member} onVisit={visit} />
          ))}
        </ul>
      </div>
    </section>
  );
}

function Entry({ member, onVisit }: { member: Member; onVisit: (name: string) => void }) {
  const { name, description, type, args = [] } = member;
  return (
    <li>
      <code>
        <strong>{name}</strong>
        {type && (
          <>
            {": "}
            <button
              type="button"
              className="text-link"
              onClick={() => onVisit(getNamedType(type).name)}
            >
              {String(type)}
            </button>
          </>
        )}
      </code>
      <Description text={description} />
      {args.length > 0 && (
        <details>
          <summary>{args.map((argument) => argument.name).join(", ")}</summary>
          <ul>
            {args.map((argument) => (
              <Entry key={argument.name} member={argument} onVisit={onVisit} />
            ))}
          </ul>
        </details>
      )}
    </li>
  );
}

/** Of Markdown, descriptions use only backticks. */
function Description({ text }: { text: string | null | undefined }) {
  if (!text) return null;
  return (
    <p className="muted">
      {text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
    </p>
  );
}
