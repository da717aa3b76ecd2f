/** Some models want a different prefix before what is asked and before what is searched. */
export type TextRole = 'query' | 'document';

export interface EmbedRequest {
  readonly texts: readonly string[];
  readonly role: TextRole;
  /** Somebody waits for it, so it goes before indexing. */
  readonly isUrgent?: boolean;
}

/** The installed model or an endpoint. Every failure is a `StoreError`. */
export interface Embedder {
  /** The same for as long as the vectors can be compared. */
  readonly id: string;
  /** How many texts are worth sending at once. */
  readonly batchSize: number;
  /** One vector for each text, in order and of any length. */
  embed(request: EmbedRequest): Promise<number[][]>;
  /** Requests under way fail. */
  close(): void;
}
