/** Up to this many items cost less to make than to put off. */
const FEW = 1000;

/** An array whose items, if there are many, are made when it is first looked into. */
export function lazyArray<Item>(length: number, make: (index: number) => Item): Item[] {
  const items: Item[] = [];
  let filled = false;
  const full = (): Item[] => {
    while (!filled && items.length < length) items.push(make(items.length));
    filled = true;
    return items;
  };
  if (length <= FEW) return full();
  return new Proxy(items, {
    get(_, name) {
      if (!filled && name === "length") return length;
      return Reflect.get(Object.hasOwn(items, name) ? items : full(), name);
    },
    has: (_, name) => name in full(),
    ownKeys: () => Reflect.ownKeys(full()),
  });
}
