import { shapeOf, toBytes } from './arguments.js';
import { loadFormats } from './module.js';
import { create, read, Space, type Handle } from './space.js';
import type { ReadOptions, Voxel, Voxels } from './types.js';

/** A map of three dimensions. It answers as a `Grid` does, and every cell is `[layer, row, col]`. */
export class Volume extends Space<Voxel> {
  readonly layers: number;

  /** Floor of cost 1, but for what the arrays say. They are neither changed nor kept. */
  constructor(layers: number, rows: number, cols: number, voxels?: Voxels);
  /** @internal */
  constructor(layers: number, rows: number, cols: number, voxels: undefined, handle: Handle<Voxel>);
  constructor(
    layers: number,
    rows: number,
    cols: number,
    voxels: Voxels = {},
    handle = create<Voxel>([layers, rows, cols], voxels),
  ) {
    super(handle, 3);
    this.layers = layers;
  }

  /** As the constructor, with the size of arrays of layers of rows. */
  static fromArrays(voxels: Voxels): Volume {
    const [layers, rows, cols] = shapeOf(voxels, 3);
    return new Volume(layers, rows, cols, voxels);
  }

  /** As `fromBytes` or `fromText`, after fetching the file formats if they are not loaded yet. */
  static async load(content: string | Uint8Array, options?: ReadOptions<Voxel>): Promise<Volume> {
    await loadFormats();
    return Volume.fromBytes(toBytes(content), options);
  }

  /** Reads a text map in which blank lines part the layers. */
  static fromText(text: string, options?: ReadOptions<Voxel>): Volume {
    return Volume.fromBytes(toBytes(text), options);
  }

  /** Reads such text, a NumPy array, a TIFF stack or a Moving AI `.3dmap`. */
  static fromBytes(bytes: Uint8Array, options: ReadOptions<Voxel> = {}): Volume {
    const handle = read(bytes, options, true);
    return new Volume(handle.layers, handle.rows, handle.cols, undefined, handle);
  }
}
