/** Any other first word may be a name or an address, which must stay as it is spelled. */
const OPENER = /^(the|this|that|there|an?|no|none|nobody|someone|only|your?|cannot|unknown|too) /;

/** A message of the server. Those start in lower case, as on the command line. */
export function Sentence({ children }: { children: string }) {
  return (
    <span className="sentence" data-capital={OPENER.test(children) || undefined}>
      {children}
    </span>
  );
}
