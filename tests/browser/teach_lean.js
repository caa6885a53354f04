// A playground without the views that links, keys and classes do not use, so that it loads sooner.
{
  const parse = JSON.parse;
  JSON.parse = (text, ...rest) => {
    const value = parse(text, ...rest);
    if (!value?.catalogue) return value;
    JSON.parse = parse;
    return { ...value, without: [...(value.without ?? []), "inside", "data", "compare", "timeline", "recent", "curve"] };
  };
}
