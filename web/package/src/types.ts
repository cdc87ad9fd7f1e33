// The members of the options' interfaces, but for a field's, `actions`, `paths`, `name` and `companions`, are generated
// from the table of options.

/** A place on a map, counted from 0 with row 0 on top. */
export type Cell = readonly [row: number, col: number];

/** A place in a `Volume`. The types below take it as `C`. */
export type Voxel = readonly [layer: number, row: number, col: number];
/** One cell, or any number. */
export type Cells<C = Cell> = C | readonly C[];
/** The size of one cell. */
export type Sides<C = Cell> = C extends Voxel
  ? readonly [depth: number, height: number, width: number]
  : readonly [height: number, width: number];

/**
 * What a cell holds, in the words of a legend: a number is floor of that cost, a wall may have a hardness and
 * then a cost, a gate has a pattern such as `110`, a one-way cell has directions such as `n+ne`, and the rest
 * have names.
 */
export type Terrain =
  | number
  | 'wall'
  | `wall:${number}`
  | `wall:${number}:${number}`
  | 'solid'
  | `gate:${string}`
  | `oneway:${string}`
  | `${'key' | 'door' | 'portal' | 'zone'}:${string}`;

/** Which rows are shoved right, or columns down, so that the cells are hexagons. */
export type Hex = 'odd-r' | 'even-r' | 'odd-q' | 'even-q';

/** A thin wall between two cells that share a side. */
export type Fence = readonly [one: Cell, other: Cell];

/** A way from one cell to any other, at a cost of 0 unless one is given. */
export type Link<C = Cell> = readonly [from: C, to: C, cost?: number];

/** What a route does in one tick. */
export type Action = 'move' | 'ride' | 'break' | 'wait' | 'link';

/** A value for each cell: row after row in a plain or a typed array, or as rows, or as a volume's layers of rows. */
export type Values<T, C = Cell> =
  ArrayLike<T> | (C extends Voxel ? readonly (readonly ArrayLike<T>[])[] : readonly ArrayLike<T>[]);

/** A rectangle by its top left cell and its size, or the like in a volume. */
export type Box<C = Cell> = Readonly<
  Record<'row' | 'col' | 'rows' | 'cols' | (C extends Voxel ? 'layer' | 'layers' : never), number>
>;

type TileRows = readonly ArrayLike<number | { readonly index: number } | null>[];

/** A tile layer of a Tiled map in JSON; Phaser's `TilemapLayer` or `LayerData`; or rows of tile numbers. */
export type TileLayer =
  | { readonly width?: number; readonly height?: number; readonly data?: ArrayLike<number> | string }
  | { readonly data: TileRows }
  | { readonly layer: { readonly data: TileRows } }
  | TileRows;

/** A value for each cell of a new grid, row after row, in a plain or a typed array; and what lies between. */
export interface Layers extends Pick<ReadOptions, 'hex' | 'fence' | 'link'> {
  /** The cost of entering each cell, from 0 up; 1 by default. 0 is free, and `Infinity` is solid. */
  cost?: ArrayLike<number>;
  /** True or 1 for a wall, which can be entered only by breaking it. */
  walls?: ArrayLike<boolean | number>;
  /** Each cell's height, for `max_slope` and `slope_cost`. `NaN` is solid. */
  elevation?: ArrayLike<number>;
  /**
   * Four or eight numbers for each cell: the factors on the cost of leaving it toward n, e, s, w, and then ne, se,
   * sw, nw. `Infinity` forbids the move.
   */
  direction_costs?: ArrayLike<number>;
}

/** As `Layers`, where an array may also be one of rows. */
export interface NestedLayers extends Omit<Layers, 'cost' | 'walls' | 'elevation'> {
  cost?: Values<number>;
  walls?: Values<boolean | number>;
  elevation?: Values<number>;
}

/** What a new volume holds. Each is as in `Layers`. */
export interface Voxels extends Pick<ReadOptions<Voxel>, 'link'> {
  cost?: Values<number, Voxel>;
  walls?: Values<boolean | number, Voxel>;
}

/** A function of walking time, or rows that are joined by straight lines. A slope outside them is forbidden. */
export type SlopeCost = 'tobler' | 'naismith' | readonly (readonly [slope: number, factor: number])[];

/** The direction of a move. North is toward row 0. */
export type Direction = 'n' | 'ne' | 'e' | 'se' | 's' | 'sw' | 'w' | 'nw';

/** How one may move. By default: four neighbours, each move paying for the cell it enters, no breaking. */
export interface Rules<C = Cell> {
  /** Allow a diagonal move when both side cells are floor (strict), one is (cut), or always (squeeze). */
  diagonal?: 'never' | 'strict' | 'cut' | 'squeeze';
  /** The length of a diagonal move. By default, the square root of 2. */
  diagonal_cost?: number;
  /** In a volume with diagonals: 18 leaves out the moves along all three axes. By default, 26. */
  connectivity?: number;
  /**
   * A cell's height and width, after its depth in a volume: the units of lengths, radii and reaches. By
   * default, 1,1.
   */
  cell_size?: Sides<C>;
  /** Pay for the cell that a move enters, or for the mean of its two cells. By default, entered. */
  step_cost?: 'entered' | 'mean';
  /** Make a move free when both its cells have a wall or solid on one of their sides. */
  ride_walls?: boolean;
  /** Keep out of floor within this distance of a wall or solid. */
  radius?: number;
  /** Add `cost * (1 - d / reach)` to floor at `d < reach` from a wall or solid. Give `[reach, cost]`. */
  avoid_walls?: readonly [reach: number, cost: number];
  /** Add this to each move that changes direction. */
  turn_cost?: number;
  /** Allow no sharper turn than this many degrees. 90 forbids turning back. */
  max_turn?: number;
  /** Ask for at least this many moves in a row in one direction. */
  min_straight?: number;
  /** Allow at most this many moves in a row in one direction. */
  max_straight?: number;
  /** Allow at most this many breaks. Each move into a wall uses its hardness. */
  breaks?: number;
  /** Allow breaking, at this cost for each break on top of the move. */
  break_cost?: number;
  /** Allow breaking, and ask for the fewest breaks first, then the least cost. */
  fewest_breaks?: boolean;
  /** Allow breaking, at the ticks where this repeating pattern has a 1. Day and night is `'10'`. */
  break_when?: string;
  /** The cost of waiting a tick, which any pattern or gate allows. By default, 1. */
  wait_cost?: number;
  /**
   * Move as GIS tools do: any diagonal, at the mean of two cells' costs, in the map's units if it has any.
   */
  gis?: boolean;
  /** Add the eight knight's moves to the diagonal ones. */
  knight?: boolean;
  /**
   * Forbid a move that rises or falls by more than this for each unit of its length. Give one limit, or `[up,
   * down]`.
   */
  max_slope?: number | readonly [up: number, down: number];
  /**
   * Multiply a move's cost by a factor of its slope: `'tobler'`, `'naismith'`, or rows of `[slope, factor]`.
   */
  slope_cost?: SlopeCost;
  /** The keys that are held from the start. */
  keys?: readonly string[];
  /** The cost of going from one portal to another of its name. By default, 0. */
  portal_cost?: number;
  /** The rows and columns that the unit covers. Its position is the top left cell of those. */
  footprint?: readonly [rows: number, cols: number];
  /** Replace a start that is not floor by the nearest floor within this distance. */
  snap_start?: number;
  /** What the cells of each zone are to this unit: a cost, a wall or solid. A zone left out is solid. */
  zone?: Readonly<Record<string, Terrain>> | string;
  /** Read the cells as hexagons, with the odd or even rows shoved right, or columns down. */
  hex?: Hex;
}

/** The options that routes and fields share. */
interface SearchOptions<C> extends Rules<C> {
  /** Make every cell of the map's edge a goal too. */
  outside?: boolean;
  /** Consider only routes that cost at most this much. */
  max_cost?: number;
  /** The tick of the first move, for a unit that is on its way. By default, 0. */
  start_tick?: number;
  /** The direction of the last move before the start. */
  heading?: Direction;
  /** How many moves were just made in that direction. By default, 0. */
  run?: number;
  /** Cells that are solid for this question alone. */
  block?: Cells<C>;
}

export interface RouteOptions<C = Cell> extends SearchOptions<C> {
  /** Also lists what each step does, which tells a link from a move. */
  actions?: boolean;
  /** End on any cell within this distance of a goal, which may then be blocked. */
  within?: number;
  /** Where no goal can be reached, end at the reachable cell nearest to one. */
  closest?: boolean;
  /** Stops, in this order. With no goal, the route ends on its last stop. */
  via?: Cells<C>;
  /** Up to 64 stops, in whatever order is best. */
  visit?: Cells<C>;
  /** Allow breaking, and also list the least cost for each number of breaks that lowers it. */
  tradeoff?: boolean;
  /** Also straighten the path into a line of few waypoints, which is no dearer. */
  smooth?: boolean;
}

export interface FieldOptions<C = Cell> extends SearchOptions<C> {
  /** Takes the sources as goals, and gives each cell the cost of a route from it. */
  toward?: boolean;
  /** Under `toward`, also finds each next step. It is refused with a budget, a pattern or a turn cost. */
  directions?: boolean;
}

export type FlowOptions<C = Cell> = Omit<SearchOptions<C>, 'heading' | 'run'>;

export interface BatchOptions<C = Cell> extends Rules<C> {
  /** Gives the routes, and not only their costs. */
  paths?: boolean;
  /**
   * Whether to work out first what makes many routes faster. `auto` does if the batch will repay it. By
   * default, auto.
   */
  prepare?: 'auto' | 'always' | 'never';
  /** Give inf for any route that costs more than this. */
  max_cost?: number;
}

export interface ConnectOptions<C = Cell> {
  /** Make the ground all round the map one more terminal. */
  outside?: boolean;
  /** Let the tree take walls, each at its cost plus this much times its hardness. */
  break_cost?: number;
  /** Pay for moves and not for cells: each costs its length times the mean of its two cells. */
  by_length?: boolean;
  /** Pay by length, with diagonal moves by this rule. */
  diagonal?: 'never' | 'strict' | 'cut' | 'squeeze';
  /** In a volume with diagonals: 18 leaves out the moves along all three axes. By default, 26. */
  connectivity?: number;
  /** Pay by length, in cells of this height and width, after their depth in a volume. */
  cell_size?: Sides<C>;
  /** Pay by length, with any diagonal move, in the map's units if it has any. */
  gis?: boolean;
  /** What the cells of each zone are to this unit: a cost, a wall or solid. A zone left out is solid. */
  zone?: Readonly<Record<string, Terrain>> | string;
  /** Read the cells as hexagons, with the odd or even rows shoved right, or columns down. */
  hex?: Hex;
}

/** How to read a map file. Each means what the command line's flag of that name does. */
export interface ReadOptions<C = Cell> {
  /** The file's name, whose extension helps to tell its format. */
  name?: string;
  /**
   * Read it as chars, table, json, movingai, 3dmap, png, pgm, bmp, ros, npy, asc, grass, xyz, geotiff or
   * tiled.
   */
  format?: string;
  /** What symbols or numbers mean, as in legend: '~=5,D=gate:10'. */
  legend?: string;
  /** The map holds heights, and all floor costs 1. */
  as_elevation?: boolean;
  /** Text: the map starts after exactly this many lines. */
  skip_lines?: number;
  /** Table: leave out this many cells at the start of each row. */
  skip_columns?: number;
  /** Table: whether a point or a comma starts the fraction of a number. */
  decimal?: 'point' | 'comma';
  /** Picture: grey levels below this, from 0 to 255, are wall. By default, 128. */
  threshold?: number;
  /** Picture: swap dark and light. */
  invert?: boolean;
  /** Picture: each pixel is floor, and costs its grey level. */
  grey_cost?: boolean;
  /** ROS map: what unknown cells are, such as floor, wall or a cost. By default, solid. */
  unknown?: string;
  /** Tiled map: the tiles of these layers are walls, or with a wall property, the ones read. */
  layer?: readonly string[];
  /** Tiled map: tiles, objects and layers on which this property is true are walls. */
  wall_property?: string;
  /** Tiled map: tiles, objects and layers that have this property cost its value. */
  cost_property?: string;
  /** Tiled map: tiles, objects and layers that have this property mean what it would in a legend. */
  meaning_property?: string;
  /** Tiled map: the collision shapes of tiles are walls. */
  collision_shapes?: boolean;
  /** Read the cells as hexagons, with the odd or even rows shoved right, or columns down. */
  hex?: Hex;
  /** Thin walls, each as two cells that share a side. */
  fence?: readonly Fence[];
  /** One-way links, each as two cells and perhaps a cost, which is otherwise 0. */
  link?: readonly Link<C>[];
  /** The files that the map names, such as a ROS map's picture, by name. */
  companions?: Readonly<Record<string, Uint8Array>>;
}

/** The best route, or the lack of one. */
export interface Route<C = Cell> {
  status: 'found' | 'partial' | 'unreachable';
  /** `Infinity` if there is no route. */
  cost: number;
  breaks: number;
  /** Every cell from the start to the end. A wait repeats the cell. */
  path: C[];
  /** Each wall that the route enters, in order. */
  broken: C[];
  /** Under the option `tradeoff`, breaks rising. */
  tradeoff: { breaks: number; cost: number }[];
  /** The search that the planner chose, for people to read. It may change between releases. */
  search: string;
  /** Under the option `actions`, what each step of the path does. */
  actions?: Action[];
  /** Under the option `smooth`, the corners of the straightened line, from the start to the end. */
  waypoints?: Cell[];
  /** The length of that line, in the units of `cell_size`. */
  length?: number;
  /** Which starts `snap_start` has moved, and any zone or key that seems to be misspelt. */
  notes?: string[];
}

export interface Field<C = Cell> {
  /** Every cell's least cost, row after row: `Infinity` where there is none. */
  costs: Float64Array;
  /**
   * Under the option `directions`, two numbers for each cell: what its next step adds to its row and to its
   * column. Both are 0 at a goal, where there is no route, and for `jumps`. Following the steps never cycles.
   * In a volume, what it adds to the layer comes before those.
   */
  directions?: Int8Array;
  /** Under `directions`, the next steps that are links, if there are any. */
  jumps?: [from: C, to: C][];
  /** As for a route. */
  search: string;
  notes?: string[];
}

/** The cheapest set of cells that was found to join the terminals, or the lack of one. */
export interface Tree<C = Cell> {
  status: 'found' | 'unreachable';
  /** `Infinity` if there is no tree. */
  cost: number;
  /** Paid cells, free cells and terminals, row by row. */
  cells: C[];
  /** Whether it is proven that no tree is cheaper. */
  optimal: boolean;
  lower_bound: number;
  /** For a tree by length, its lines from one terminal or fork to the next. */
  branches?: { cells: C[]; cost: number; length: number }[];
  /** As for a route. */
  search: string;
}

/** A problem of the Baekjoon Online Judge, on a flat map. */
export type Problem = 16933 | 14442 | 2206 | 2178 | 1261 | 23563 | 9376 | 1194 | 6087;
