/** Makes `{class: value}` objects in which any name, `__proto__` included, is an ordinary key. */
export function byClassMaker<Value>(
  classes: readonly string[],
): (values: ArrayLike<Value>, offset?: number) => Record<string, Value> {
  const template = Object.fromEntries(classes.map((label) => [label, null]));
  return (values, offset = 0) => {
    const record = { ...template } as Record<string, Value>;
    for (let label = 0; label < classes.length; label++) record[classes[label]] = values[offset + label];
    return record;
  };
}
