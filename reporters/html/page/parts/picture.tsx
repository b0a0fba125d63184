import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useRun } from "./run.ts";

function Missing({ path }: { path: string }): VNode {
  return <p class="empty">This needs the file {path}, which is not beside the report.</p>;
}

export function Picture({ path, alt }: { path: string; alt: string }): VNode {
  const src = useRun().pictureAt(path);
  const [broken, setBroken] = useState<string>();
  if (!src || broken === path) return <Missing path={path} />;
  return <img src={src} alt={alt} loading="lazy" onError={() => setBroken(path)} />;
}

export function Video({ path }: { path: string }): VNode {
  const src = useRun().linkTo(path);
  const [broken, setBroken] = useState<string>();
  if (src && broken !== path)
    return <video src={src} controls muted aria-label={path} onError={() => setBroken(path)} />;
  return (
    <p class="empty">
      <span>
        The video{" "}
        <a href={src} download>
          {path}
        </a>{" "}
        is not beside the report, or this browser cannot play it.
      </span>
    </p>
  );
}
