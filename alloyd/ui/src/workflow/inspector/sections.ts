// The sections of the node inspector, one a line. One with nothing to show for a node gives null.

import type { ComponentType } from "react";
import type { Node } from "../../api/generated/answers";
import { When } from "./ControlFlow";
import { Instructions, Tools } from "./Instructions";
import { Loop } from "./Loop";
import { Order } from "./Order";
import { Steps } from "./Steps";

export const SECTIONS: Record<string, ComponentType<{ node: Node }>> = {
  steps: Steps,
  rows: Loop,
  when: When,
  order: Order,
  prompt: Instructions,
  tools: Tools,
};
