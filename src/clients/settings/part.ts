/** One thing that setup puts into a client's files. All three methods work on drafts, and may be repeated. */
export interface Part {
  readonly path: string;
  isWired(): boolean;
  /** What is there already stays as it is: the person may have changed the command or added to it. */
  wire(): void;
  unwire(): void;
}
