const ALL = "*";

/** Some tiles, or all but some. "All" stays short in an address however large the graph is. */
export class Subset {
  static readonly none = new Subset(false, new Set());
  static readonly all = new Subset(true, new Set());

  private constructor(
    private readonly isInverted: boolean,
    /** Escaped, since an id may hold a key of a `ModuleDict`. */
    private readonly listed: ReadonlySet<string>,
  ) {}

  static parse(text = ""): Subset {
    const words = text.split(",").filter(Boolean);
    return new Subset(words[0] === ALL, new Set(words.filter((word) => word !== ALL)));
  }

  has(id: string): boolean {
    return this.isInverted !== (this.listed.size > 0 && this.listed.has(encodeURIComponent(id)));
  }

  /** The same object if nothing changes. */
  with(ids: string[], wanted = true): Subset {
    const changing = ids.filter((id) => this.has(id) !== wanted).map(encodeURIComponent);
    if (changing.length === 0) return this;
    const listed = new Set(this.listed);
    for (const word of new Set(changing)) if (!listed.delete(word)) listed.add(word);
    return new Subset(this.isInverted, listed);
  }

  /** Listing only these tiles, and in their order. */
  among(ids: string[]): Subset {
    const words = this.listed.size > 0 ? ids.map(encodeURIComponent) : [];
    return new Subset(this.isInverted, new Set(words.filter((word) => this.listed.has(word))));
  }

  /** For an address, without the tiles that go without saying there. */
  write(implied: string[] = []): string | undefined {
    const words = this.isInverted ? [ALL, ...this.listed] : [...this.with(implied, false).listed];
    return words.join(",") || undefined;
  }
}
