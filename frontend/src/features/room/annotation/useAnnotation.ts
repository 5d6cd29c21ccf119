import { useEffect, useState } from 'react'

type Annotation = typeof import('./Annotation')

/**
 * Loads the marks and their tools once they are wanted. `lazy` will not do: React reveals a suspended part only when
 * it has nothing else to do, which on a slow device in a lively room is never.
 */
export function useAnnotation(wanted: boolean): Annotation | undefined {
  const [annotation, setAnnotation] = useState<Annotation>()
  const [loadError, setLoadError] = useState<unknown>()
  useEffect(() => {
    if (wanted) import('./Annotation').then(setAnnotation, setLoadError)
  }, [wanted])
  if (loadError) throw loadError
  return wanted ? annotation : undefined
}
