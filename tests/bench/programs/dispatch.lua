local function class()
  local methods = {}
  methods.__index = methods
  return methods
end
local Number, Variable, Sum, Product = class(), class(), class(), class()
function Number:evaluate() return self.value end
function Variable:evaluate(x) return x end
function Sum:evaluate(x) return self.left:evaluate(x) + self.right:evaluate(x) end
function Product:evaluate(x) return self.left:evaluate(x) * self.right:evaluate(x) % 10007 end
local function build(depth, seed)
  if depth == 0 then
    return seed % 3 == 0 and setmetatable({}, Variable) or setmetatable({ value = seed % 19 }, Number)
  end
  local node = { left = build(depth - 1, seed * 5 + 1), right = build(depth - 1, seed * 7 + 2) }
  return setmetatable(node, seed % 2 == 0 and Sum or Product)
end
local tree, total = build(7, 1), 0
for x = 0, 39999 do total = total + tree:evaluate(x) end
print(total)
