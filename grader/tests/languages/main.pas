program main;

function depth(n: longint): longint;
begin
  if n = 0 then depth := 0 else depth := depth(n - 1) mod 1000000007 + 1
end;

var
  task: string[4];
  n, i: longint;
  block: pointer;
begin
  readln(task, n);
  if task = 'fill' then
    for i := 1 to n do
    begin
      getmem(block, 1048576);
      fillchar(block^, 1048576, 1)
    end;
  writeln(depth(n))
end.
