local function sort(items, low, high)
  if low >= high then return end
  local pivot, i, j = items[(low + high) // 2], low, high
  while i <= j do
    while items[i] < pivot do i = i + 1 end
    while items[j] > pivot do j = j - 1 end
    if i <= j then
      items[i], items[j] = items[j], items[i]
      i, j = i + 1, j - 1
    end
  end
  sort(items, low, j)
  sort(items, i, high)
end
local seed, total = 1, 0
for _ = 1, 20 do
  local items = {}
  for i = 1, 50000 do
    seed = seed * 48271 % 2147483647
    items[i] = seed
  end
  sort(items, 1, #items)
  total = total + items[25001]
end
print(total)
