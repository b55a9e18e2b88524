export function total(items) {
  var sum = 0;
  for (let item of items) sum += item.price * item.quantity;
  return sum;
}
