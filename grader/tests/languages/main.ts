import * as fs from "fs";

const depth = (n: number): number => (n === 0 ? 0 : depth(n - 1) + 1);

const [task, n]: string[] = fs.readFileSync(0, "utf8").split(" ");
const fill = (): number[][] => Array.from({ length: Number(n) }, () => new Array<number>(131072).fill(0.5));
if (require.main === module) console.log(task === "fill" ? fill().length : depth(Number(n)));
