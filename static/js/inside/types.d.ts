type Point = { x: number; y: number };

/** Column 0 holds the signals that reach the first layer, and column n the neurons of layer n − 1. */
type NodeRef = { column: number; index: number };
/** The input after a layer's last is its bias. */
type LinkRef = { layer: number; neuron: number; input: number };
type Part = NodeRef | LinkRef;
type Lit = (layer: number, neuron: number, input: number) => boolean;

interface DiagramColumn {
  /** The middle of the column, and half its width. */
  x: number;
  half: number;
  size: number;
  nodes: Point[];
  /** Nodes in a row: more than one where a single file would not fit. */
  across: number;
  bias: Point | null;
}

type Box = { left: number; top: number; width: number; height: number };

interface DiagramLayout {
  width: number;
  height: number;
  top: number;
  bottom: number;
  /** How wide the names of the inputs and of the outputs may be. */
  margins: [number, number];
  columns: DiagramColumn[];
  /** For each layer, where its weights are drawn as a table of colours; null where they are lines. */
  tables: (Box | null)[];
  /** Weights per neuron that are drawn, counting the bias. */
  inputs: number[];
  /** Whether the units stand in a circle, each linked to every other. */
  ring: boolean;
}

interface DiagramScene {
  net: Net;
  data: Data;
  biased: boolean;
  lit?: Lit | null;
  /** Under the pointer or the keyboard's cursor. */
  focus?: Part | null;
  chosen?: NodeRef[];
}
