local words = {}
for i = 0, 1999 do words[i + 1] = "w" .. i * 7919 % 10007 end
local by_word, by_number, seed, evicted = {}, {}, 7, 0
for _ = 1, 4000000 do
  seed = seed * 48271 % 2147483647
  local word = words[seed % 2000 + 1]
  by_word[word] = (by_word[word] or 0) + 1
  local number = seed % 30011 * 13
  local seen = (by_number[number] or 0) + 1
  if seen == 50 then
    by_number[number] = nil
    evicted = evicted + 1
  else
    by_number[number] = seen
  end
end
print(by_word.w0 .. " " .. evicted)
