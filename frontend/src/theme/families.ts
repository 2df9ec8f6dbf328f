import {
  ArrowDownFromLine,
  ArrowDownToLine,
  AudioWaveform,
  Box,
  Braces,
  CircleDashed,
  Database,
  Focus,
  Frame,
  Grid3x3,
  Hash,
  Layers,
  type LucideIcon,
  Merge,
  Network,
  Pi,
  Repeat,
  Ruler,
  Scale,
  Scaling,
  Shrink,
  Shuffle,
  Target,
  Weight,
} from "lucide-react";
import type { Family, Node } from "../api/records";

/** Parameters, buffers and constants have no family, but look unlike an unclassified operation. */
export type Emblem = Family | "parameter" | "buffer" | "constant";

interface Look {
  name: string;
  Icon: LucideIcon;
  /** Set for the roles that have no colour of their own. */
  neutral?: "neutral" | "io";
}

export const EMBLEMS: Record<Emblem, Look> = {
  convolution: { name: "Convolution", Icon: Grid3x3 },
  linear: { name: "Linear", Icon: Network },
  normalization: { name: "Normalization", Icon: Scale },
  activation: { name: "Activation", Icon: AudioWaveform },
  pooling: { name: "Pooling", Icon: Shrink },
  dropout: { name: "Dropout", Icon: CircleDashed },
  recurrent: { name: "Recurrent", Icon: Repeat },
  attention: { name: "Attention / Transformer", Icon: Focus },
  embedding: { name: "Embedding / sparse", Icon: Hash },
  padding: { name: "Padding", Icon: Frame },
  resampling: { name: "Resampling", Icon: Scaling },
  shape: { name: "Shape / rearrangement", Icon: Shuffle },
  distance: { name: "Distance / similarity", Icon: Ruler },
  loss: { name: "Loss", Icon: Target },
  arithmetic: { name: "Arithmetic / merge", Icon: Merge },
  input: { name: "Input", Icon: ArrowDownFromLine, neutral: "io" },
  output: { name: "Output", Icon: ArrowDownToLine, neutral: "io" },
  container: { name: "Container", Icon: Layers, neutral: "neutral" },
  composite: { name: "Composite module", Icon: Box, neutral: "neutral" },
  parameter: { name: "Parameter", Icon: Weight, neutral: "neutral" },
  buffer: { name: "Buffer", Icon: Database, neutral: "neutral" },
  constant: { name: "Constant", Icon: Pi, neutral: "neutral" },
  unclassified: { name: "Unclassified", Icon: Braces, neutral: "neutral" },
};

export function emblemOf({ kind, family }: Node): Emblem {
  return kind === "parameter" || kind === "buffer" || kind === "constant" ? kind : family;
}

/** Those that any of the nodes has, in the order of a legend. */
export function emblemsOf(nodes: Node[]): Emblem[] {
  const present = new Set(nodes.map(emblemOf));
  return (Object.keys(EMBLEMS) as Emblem[]).filter((emblem) => present.has(emblem));
}
