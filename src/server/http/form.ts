/** The fields of a form in either encoding, a file as its text. Nothing where the body is not a form. */
export async function readForm(body: Buffer, contentType = ""): Promise<[string, string][] | undefined> {
  if (!/^(application\/x-www-form-urlencoded|multipart\/form-data)/i.test(contentType)) return undefined;
  try {
    const form = await new Response(body as BodyInit, { headers: { "content-type": contentType } }).formData();
    const textOf = async ([name, value]: [string, string | Blob]): Promise<[string, string]> => [
      name,
      typeof value === "string" ? value : await value.text(),
    ];
    return await Promise.all([...form].map(textOf));
  } catch {
    return undefined;
  }
}
