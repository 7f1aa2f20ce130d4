function median(values) {
  if (values.length === 0) throw new RangeError("no values");
  values.sort((a, b) => a - b);
  return (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2;
}
