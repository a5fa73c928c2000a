import { job } from "../../server-job.js";

export const dynamic = "force-dynamic";

export async function GET() {
  return Response.json(await job());
}
