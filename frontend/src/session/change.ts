import { type UseMutationResult, useMutation } from '@tanstack/react-query'
import { common } from '@/i18n/common'
import { toast } from '@/ui/toast'
import { queryClient } from './queries'

interface Options<Result> {
  /** The toast. Without it, "Save Successfully"; empty for none. */
  said?: string
  after?(result: Result): unknown
}

/** A write: afterwards whatever is on screen is read again, since one change shows in many places. */
export function useChange<Input = void, Result = unknown>(
  write: (input: Input) => Promise<Result>,
  { said = common('saved'), after }: Options<Result> = {},
): UseMutationResult<Result, Error, Input> {
  return useMutation({
    mutationFn: write,
    onSuccess: async (result) => {
      if (said) toast.success(said)
      await after?.(result)
      await queryClient.invalidateQueries()
    },
  })
}
