local function depth(n) return n == 0 and 0 or depth(n - 1) + 1 end

local task, n = io.read():match("(%a+) (%d+)")
local kept = {}
for i = 1, task == "fill" and tonumber(n) or 0 do kept[i] = string.rep("x", 1048576) .. i end
print(task == "fill" and #kept or depth(tonumber(n)))
