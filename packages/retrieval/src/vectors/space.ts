import { sha256 } from "@keelson/core-contracts";
import { retrievalFault } from "../faults.js";

/** An embedding model, and the length of the vectors that it currently gives. */
export interface VectorSpace {
  readonly model: string;
  readonly dimensions: number;
}

/** Vectors are compared only with those of the same model and size. */
export const toSignature = (model: string, dimensions: number) =>
  `${sha256(model).slice(0, 12)}_${dimensions}`;

/** Scales a vector to length 1. Throws if it is empty, all zeros or not finite. */
export function toUnitVector(vector: ArrayLike<number>): Float32Array {
  const copy = Float32Array.from(vector);
  const length = Math.sqrt(copy.reduce((sum, value) => sum + value * value, 0));
  if (length > 0 && Number.isFinite(length)) return copy.map((value) => value / length);
  throw retrievalFault(
    "vectors_invalid",
    "The embedder gave a vector that is empty, all zeros or not numbers.",
  );
}
