import { ActionIcon, Button, Group, Indicator, Popover, Text } from '@mantine/core'
import { IconBell } from '@tabler/icons-react'
import { useMutation, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { api, callApi } from '@/api/client'
import { useLanguage } from '@/i18n/language'
import { queryClient } from '@/session/queryClient'
import { badgeCount } from '@/ui/format'
import { Loaded } from '@/ui/layout/Loaded'
import { Notice } from '@/ui/layout/Notice'
import classes from './Bell.module.css'
import { NoticeRow } from './NoticeRow'
import { useText } from './text'

/** The presence socket tells of new notices. This catches what it does not, such as a reminder that has expired. */
const refreshMs = 5 * 60_000

export function Bell(): ReactNode {
  const t = useText()
  const [opened, setOpened] = useState(false)
  const query = useQuery({
    queryKey: ['notices', useLanguage()],
    queryFn: () => callApi(api.GET('/notices'), () => true),
    refetchInterval: refreshMs,
  })
  const markRead = useMutation({
    mutationFn: (ids: number[]) => callApi(api.POST('/notices/read', { body: { ids } })),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: ['notices'] }),
  })
  const unread = query.data?.filter(({ read }) => !read).map(({ id }) => id) ?? []
  const toggle = () => {
    if (!opened) query.refetch()
    setOpened(!opened)
  }
  return (
    <Popover
      opened={opened}
      onChange={setOpened}
      position="bottom-end"
      width="min(24rem, 100vw - 1rem)"
      shadow="md"
      trapFocus
      returnFocus
    >
      <Indicator
        label={badgeCount(unread.length)}
        disabled={unread.length === 0}
        color="danger"
        size={16}
        offset={7}
        zIndex={1}
        display="flex"
        styles={{ indicator: { pointerEvents: 'none' } }}
      >
        <Popover.Target>
          <ActionIcon
            variant="subtle"
            color="gray"
            size="lg"
            aria-label={unread.length > 0 ? t('noticesUnread', { count: unread.length }) : t('notices')}
            onClick={toggle}
          >
            <IconBell size={20} stroke={1.6} />
          </ActionIcon>
        </Popover.Target>
      </Indicator>
      <Popover.Dropdown p={0} style={{ overflow: 'hidden' }}>
        <Group justify="space-between" pl="md" pr="xs" mih={48}>
          <Text fw={600} tabIndex={-1} data-autofocus style={{ outline: 'none' }}>
            {t('notices')}
          </Text>
          {unread.length > 0 && (
            <Button variant="subtle" size="compact-sm" onClick={() => markRead.mutate(unread)}>
              {t('markAllRead')}
            </Button>
          )}
        </Group>
        <Loaded query={query}>
          {(notices) =>
            notices.length === 0 ? (
              <Notice icon={IconBell} title={t('noNotices')} text={t('noNoticesAdvice')} />
            ) : (
              <ul className={classes.list}>
                {notices.map((notice) => (
                  <NoticeRow
                    key={notice.id}
                    notice={notice}
                    onRead={() => markRead.mutate([notice.id])}
                    onLeave={() => setOpened(false)}
                  />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Popover.Dropdown>
    </Popover>
  )
}
