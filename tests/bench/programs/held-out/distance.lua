local byte = string.byte
local function distance(first, second)
  local above = {}
  for j = 0, #second do above[j + 1] = j end
  for i = 1, #first do
    local row, letter = { i }, byte(first, i)
    for j = 1, #second do
      local best = above[j] + (letter == byte(second, j) and 0 or 1)
      if above[j + 1] + 1 < best then best = above[j + 1] + 1 end
      if row[j] + 1 < best then best = row[j] + 1 end
      row[j + 1] = best
    end
    above = row
  end
  return above[#second + 1]
end
local function letters(seed)
  local parts = {}
  for i = 1, 2500 do
    seed = seed * 48271 % 2147483647
    parts[i] = ("acgt"):sub(seed % 4 + 1, seed % 4 + 1)
  end
  return table.concat(parts)
end
print(distance(letters(1), letters(2)))
