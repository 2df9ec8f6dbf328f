import { useState } from "react";
import type { Weights } from "../api/queries";
import type { Note } from "../api/records";
import { matchesWords } from "../search";
import { closing, Disclosure } from "../ui/Disclosure";
import { Search } from "../ui/Search";
import { Grounds } from "../weights/Grounds";
import { countKeys, KeyRows } from "../weights/KeyRows";

interface Props {
  weights: Weights;
  /** In place of the total, where the page has that already. */
  summary?: string;
  onVisit: (note: Note) => void;
}

const FIRST_ROWS = 16;

export function WeightsList({ weights, summary, onVisit }: Props) {
  return (
    <Disclosure
      label="Weights"
      placement="bottom start"
      summary={
        <>
          {summary ?? <span className="total">{weights.total}</span>}
          {!weights.complete && <span className="incomplete">Weights incomplete</span>}
        </>
      }
    >
      {(close) => (
        <>
          <Keys weights={weights} />
          {weights.tied.length > 0 && (
            <section>
              <h2>Tied</h2>
              <KeyRows
                label="Tied keys"
                rows={weights.tied.map((keys) => ({
                  key: keys.join(" = "),
                  shape: "",
                  count: keys.length,
                }))}
                first={FIRST_ROWS}
              />
            </section>
          )}
          <Grounds weights={weights} onVisit={closing(onVisit, close)} />
        </>
      )}
    </Disclosure>
  );
}

function Keys({ weights: { complete, foldedState } }: Pick<Props, "weights">) {
  const [query, setQuery] = useState("");
  const rows = foldedState.filter(({ key }) => matchesWords(key, query));
  return (
    <section>
      <h2>
        {complete ? "state_dict keys" : "Known state_dict keys"}{" "}
        <span className="count">{countKeys(foldedState).toLocaleString("en")}</span>
      </h2>
      {foldedState.length > FIRST_ROWS && (
        <Search label="Search keys" value={query} onChange={setQuery} />
      )}
      {rows.length > 0 ? (
        <KeyRows label="Keys" rows={rows} first={FIRST_ROWS} />
      ) : (
        <p className="muted">{query ? "Nothing matches." : "None."}</p>
      )}
    </section>
  );
}
