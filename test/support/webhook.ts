/** Delivers a body to an agent's webhook, and gives the status. */
export async function deliver({ url, token }: { url: string; token: string }, body: string) {
  const response = await fetch(url, { method: 'POST', headers: { authorization: `Bearer ${token}` }, body });
  await response.arrayBuffer();
  return response.status;
}
