local Parser = {}
Parser.__index = Parser
function Parser:peek()
  self.at = self.text:find("[^ \n]", self.at)
  return self.text:sub(self.at, self.at)
end
function Parser:take(wanted)
  if self:peek() ~= wanted then return false end
  self.at = self.at + 1
  return true
end
function Parser:string()
  self:take('"')
  local last = self.text:find('"', self.at, true)
  local result = self.text:sub(self.at, last - 1)
  self.at = last + 1
  return result
end
function Parser:number()
  local digits = self.text:match("^%d+", self.at)
  self.at = self.at + #digits
  return tonumber(digits)
end
function Parser:value()
  if self:take("{") then
    local members = {}
    while not self:take("}") do
      local key = self:string()
      self:take(":")
      members[key] = self:value()
      self:take(",")
    end
    return members
  end
  if self:take("[") then
    local items = {}
    while not self:take("]") do
      items[#items + 1] = self:value()
      self:take(",")
    end
    return items
  end
  return self:peek() == '"' and self:string() or self:number()
end
local lines = {}
for i = 0, 499 do
  lines[i + 1] = ('{"id": %d, "name": "user%d", "scores": [1, 22, %d]},\n'):format(i * 37, i, i)
end
local text, total = "[" .. table.concat(lines) .. "]", 0
for round = 1, 120 do
  local user = setmetatable({ text = text, at = 1 }, Parser):value()[round]
  total = total + user.id + user.scores[3] + #user.name
end
print(total)
