"use client";
import { useEffect } from "react";
import { job } from "../browser-job.js";

export default function Page() {
  useEffect(() => {
    globalThis.result = job();
  }, []);
  return <p>Training</p>;
}
