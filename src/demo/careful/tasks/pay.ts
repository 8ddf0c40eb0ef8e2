import type { Pay } from "../../language/tasks.js";
import { done, type Ending } from "../ending.js";
import type { Work } from "./job.js";

type Order = { cents: number; paid: boolean };

export async function pay(task: Pay, { tools, memory, isWanted }: Work): Promise<Ending> {
  const order_id = task.orderId;
  const { cents, paid } = await tools.read<Order>("get_order", { order_id });
  const price = `${(cents / 100).toFixed(2)} USD`;
  if (!paid) {
    const lookUp = async (): Promise<Order | undefined> =>
      (await tools.find("get_order", { order_id }, (order: Order) => (order.paid ? [order] : [])))[0];
    await tools.write("charge_card", { order_id, cents }, isWanted, lookUp);
  }
  memory.receipt = `Order ${order_id} is paid: ${price}.`;
  return paid
    ? done(`Order ${order_id} was paid already, so I did not charge it.`, `订单 ${order_id} 此前已付清，我没有再扣款。`)
    : done(`I charged ${price} for order ${order_id}.`, `订单 ${order_id} 已支付，金额 ${price}。`);
}
