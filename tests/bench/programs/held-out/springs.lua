local beads = {}
for i = 0, 39 do beads[i + 1] = { x = i * 7 % 11 + 0.5, y = i * 5 % 13 + 0.25, vx = 0.0, vy = 0.0 } end
for _ = 1, 5000 do
  for i = 1, 40 do
    local a = beads[i]
    for j = i + 1, 40 do
      local b = beads[j]
      local dx, dy = a.x - b.x, a.y - b.y
      local pull = 0.001 / (dx * dx + dy * dy + 1.0)
      a.vx, a.vy = a.vx - dx * pull, a.vy - dy * pull
      b.vx, b.vy = b.vx + dx * pull, b.vy + dy * pull
    end
    a.x, a.y = a.x + a.vx * 0.1, a.y + a.vy * 0.1
  end
end
local signs = {}
for i, bead in ipairs(beads) do signs[i] = bead.vx > 0.0 and "+" or "-" end
print(table.concat(signs))
