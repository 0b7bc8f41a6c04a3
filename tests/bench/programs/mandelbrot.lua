local function escapes(cx, cy)
  local x, y = 0.0, 0.0
  for _ = 1, 100 do
    local xx, yy = x * x, y * y
    if xx + yy > 4.0 then return true end
    y = 2.0 * x * y + cy
    x = xx - yy + cx
  end
  return false
end
local inside = 0
for row = 0, 699 do
  for column = 0, 699 do
    if not escapes(column / 280.0 - 2.0, row / 280.0 - 1.25) then inside = inside + 1 end
  end
end
print(inside)
