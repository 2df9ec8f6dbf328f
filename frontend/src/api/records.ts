export type * from "./generated/records";
