local function place(row, size, columns, rising, falling)
  if row == size then return 1 end
  local ways = 0
  for column = 1, size do
    local up, down = row + column, row - column + size + 1
    if not columns[column] and not rising[up] and not falling[down] then
      columns[column], rising[up], falling[down] = true, true, true
      ways = ways + place(row + 1, size, columns, rising, falling)
      columns[column], rising[up], falling[down] = false, false, false
    end
  end
  return ways
end
local function flags()
  local result = {}
  for i = 1, 24 do result[i] = false end
  return result
end
local total = 0
for _ = 1, 6 do total = total + place(0, 11, flags(), flags(), flags()) end
print(total)
