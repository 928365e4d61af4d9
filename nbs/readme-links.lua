-- The README is the home page, moved up one folder: point its links at the notebooks, and keep
-- its picture's alt text.
if FORMAT == "html" then return {} end

function Link(link)
  if not link.target:match("^%a+:") and not link.target:match("^#") then
    link.target = "nbs/" .. link.target
  end
  return link
end

function Image(image)
  return pandoc.RawInline("markdown", "![" .. image.attributes["fig-alt"] .. "](" .. image.src .. ")")
end
