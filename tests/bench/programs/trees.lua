local function build(depth)
  if depth == 0 then return {} end
  return { left = build(depth - 1), right = build(depth - 1) }
end
local function count(node)
  if not node.left then return 1 end
  return 1 + count(node.left) + count(node.right)
end
local kept, total = build(15), 0
for round = 0, 399 do total = total + count(build(8 + round % 6)) end
print(total + count(kept))
