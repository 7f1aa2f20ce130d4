<?php
function depth($n) { return $n ? depth($n - 1) + 1 : 0; }

[$task, $n] = fscanf(STDIN, "%s %d");
for ($i = 0; $task == "fill" && $i < $n; $i++) $kept[] = str_repeat("x", 1048576);
echo depth($n), "\n";
