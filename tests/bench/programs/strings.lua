local total = 0
for round = 0, 299 do
  local lines = {}
  for row = 0, 2999 do
    lines[#lines + 1] = "item " .. row .. "," .. (row * round % 977) .. "\n"
  end
  local text = table.concat(lines)
  total = total + #text + text:find("item 2999,", 1, true) - 1
end
print(total)
